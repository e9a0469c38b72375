export const host = {
  program_missing:
    'Vigie a besoin de {{program}}, absent du PATH ; installez-le avec `brew install {{program}}` ou `sudo apt install {{program}}`.',
  git_failed: '`git {{command}}` a échoué dans {{folder}} ; corrigez ce qui est signalé et réessayez :\n{{output}}',
  git_timed_out:
    '`git {{command}}` a pris trop de temps dans {{folder}} ; vérifiez ses hooks et le réseau, puis réessayez.',
  git_lfs_missing: 'Ce dépôt utilise Git LFS, et git-lfs n’est pas installé ; installez-le et réessayez.',
  folder_missing: 'Il n’y a pas de dossier {{path}} ; vérifiez le chemin.',
  folder_not_a_repository:
    '{{path}} n’est pas un dépôt git ; exécutez-y `git init` et commitez, ou indiquez un autre dossier.',
  repository_bare: '{{path}} est un dépôt git sans copie de travail ; indiquez le dossier d’une copie de travail.',
  repository_has_no_commit: '{{path}} n’a pas encore de commit ; faites-y un premier commit.',
  base_unknown:
    'Vigie ne sait pas de quelle branche de {{root}} partir ; placez-vous sur celle que les tâches doivent utiliser.',
  base_missing:
    'La branche de base {{base}} n’existe pas dans {{root}} ; créez-la, récupérez-la, ou corrigez `base` dans .vigie.yaml.',
  branch_name_invalid: '« {{branch}} » n’est pas un nom de branche valide ; choisissez-en un autre.',
  branch_taken: 'La branche {{branch}} contient déjà un autre travail ; renommez-la et réessayez.',
  branch_gone: 'La branche {{branch}} n’existe plus dans {{root}} ; recréez-la, ou lancez une nouvelle tâche.',
  worktree_is_checkout:
    '{{path}} est la copie de travail principale d’un dépôt ; donnez au worktree son propre dossier.',
  worktree_failed: 'Le worktree {{path}} n’a pas pu être créé ; corrigez ceci et réessayez :\n{{output}}',
  worktree_kept_checkout: 'C’est la copie de travail principale d’un dépôt, que Vigie ne supprime jamais.',
  worktree_kept_unknown: 'Git ne connaît plus ce dossier comme worktree ; examinez-le et supprimez-le vous-même.',
  worktree_kept_locked: 'Il est verrouillé ; exécutez `git worktree unlock` pour le libérer.',
  worktree_kept_busy: 'Une opération {{operation}} y est en cours ; terminez-la ou annulez-la.',
  worktree_kept_dirty: 'Il a des modifications non commitées ; commitez-les ou retirez-les : {{paths}}',
  worktree_kept_commit: 'Son commit {{commit}} n’est ni fusionné ni sur une branche ; mettez-le sur une branche.',
  worktree_kept_late_commit: 'Son commit {{commit}} est postérieur à la fusion ; fusionnez-le ou supprimez-le.',
  worktree_kept_submodule: 'Son sous-module {{path}} a des commits qui n’existent nulle part ailleurs ; poussez-les.',
  forge_head_moved:
    'La branche est passée de {{seen}} à {{head}} ; regardez les nouveaux commits, puis relancez la fusion.',
  forge_conflicts:
    'La branche est en conflit avec {{base}} dans {{paths}} ; demandez à l’agent de fusionner {{base}} et de résoudre les conflits.',
  forge_uncommitted_work:
    'La fusion écraserait du travail non commité dans {{folder}} : {{paths}} ; commitez-le, remisez-le ou déplacez-le, puis relancez la fusion.',
  forge_base_busy:
    'Une opération {{operation}} est en cours sur {{base}} dans {{folder}} ; terminez-la ou annulez-la, puis relancez la fusion.',
  forge_base_checked_out_twice:
    '{{base}} est extraite dans plusieurs dossiers : {{folders}} ; n’en gardez qu’un, puis relancez la fusion.',
  forge_base_keeps_moving: '{{base}} n’a pas cessé de bouger pendant la fusion ; relancez-la.',
  tmux_failed: 'tmux a échoué ; corrigez ce qu’il signale et réessayez :\n{{output}}',
  socket_folder_not_private:
    '{{path}} contient les sockets de Vigie et ne doit appartenir qu’à vous ; supprimez-le et réessayez.',
  tmux_launch_has_nul: 'Le prompt, la commande ou l’environnement de l’agent contient un caractère NUL ; retirez-le.',
  tmux_session_gone: 'La session {{name}} ne tourne pas ; reprenez sa tâche.',
  tmux_copy_mode: 'Le terminal de {{name}} est en mode copie ; appuyez-y sur q pour en sortir.',
}
