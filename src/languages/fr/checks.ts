export const checks = {
  check_failed: '{{name}} : {{detail}}{{output}}',
  check_commits: '{{count}} commits sur la branche de la tâche.',
  check_commits_one: '{{count}} commit sur la branche de la tâche.',
  check_already_merged: 'Les commits de la tâche sont déjà dans la base.',
  check_files_delivered: '{{count}} fichiers livrés.',
  check_files_delivered_one: '{{count}} fichier livré.',
  check_no_deliverable:
    'Il n’y a ni commit ni fichier livré, et un résumé n’est pas un livrable. Commitez le travail, ou livrez un fichier.',
  check_clean: 'Le worktree est propre.',
  check_dirty: 'Le worktree a des modifications non commitées : {{paths}}. Commitez-les ou retirez-les.',
  check_off_branch: 'Le worktree n’est pas sur la branche de la tâche. Revenez-y, avec vos commits.',
  check_files_intact: 'Chaque fichier livré correspond à son empreinte.',
  check_files_changed: 'Ces fichiers ont changé depuis leur livraison : {{names}}. Livrez-les de nouveau.',
  check_no_verify: 'Aucune vérification : le dépôt n’a pas de commande `verify`.',
  check_verify_not_run: '`{{command}}` n’a pas été exécutée, car une autre vérification a échoué.',
  check_verify_passed: '`{{command}}` a réussi sur {{commit}}.',
  check_verify_failed: '`{{command}}` a échoué sur {{commit}}. Corrigez, puis commitez.',
  check_verify_timed_out: '`{{command}}` a dépassé son délai sur {{commit}}. Faites-la aboutir, puis commitez.',
  check_verify_other_commit:
    '`{{command}}` a tourné sur {{commit}}, mais la branche a bougé entre-temps. Finissez après le dernier commit.',
}
