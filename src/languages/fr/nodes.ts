export const nodes = {
  node_not_found: 'Il n’y a pas de nœud {{name}} ; `vigie nodes` en donne la liste.',
  node_alone:
    'Cet espace de travail est sur SQLite et n’a donc pas d’autre nœud ; définissez "database" pour le partager.',
  node_unreachable: 'Le nœud {{name}} ne répond pas à {{url}} ; vérifiez qu’il tourne, et son "nodeUrl".',
  node_in_use:
    'Le nœud {{name}} tourne, ou a du travail en cours ; videz-le, terminez ce travail et arrêtez-le d’abord.',
  repo_needs_remote:
    'Un autre nœud a aussi {{name}}, et les branches passent d’un nœud à l’autre par le dépôt distant ; ajoutez un clone qui en a un.',
  repo_not_on_node: 'Le nœud {{host}} n’a pas de clone de {{name}} ; exécutez-y `vigie repo add`.',
  branch_cannot_travel:
    'Le clone de {{root}} n’a pas de dépôt distant : {{branch}} ne peut pas atteindre un autre nœud ; ajoutez-en un.',
  task_on_other_node:
    'Sa session est sur le nœud {{name}} ; ouvrez son terminal sur la page, ou exécutez `vigie attach` sur ce nœud.',
  task_host_reachable: 'Son hôte répond, elle n’est donc pas démarrée ailleurs ; reprenez-la plutôt.',
  task_not_movable:
    'Seule une tâche non terminée, avec son propre worktree et sans tâche parente, peut être démarrée ailleurs.',
  task_no_other_node: 'Aucun autre nœud n’a son dépôt et son agent ; ajoutez-les d’abord sur l’un d’eux.',
  why_host_unreachable: 'Hôte injoignable depuis {{silentAt}}',
  why_started_elsewhere: 'Redémarrée sur un autre nœud, sous {{id}}',
  notice_host_unreachable:
    'Son hôte, {{host}}, est injoignable depuis {{silentAt}}. Les réponses et les messages sont conservés jusqu’à son retour.',
  journal_placed: 'Placée sur {{host}}',
  journal_host_silent: '{{host}} ne répond plus',
  journal_host_back: '{{host}} est de retour',
  journal_node_joined: 'Le nœud {{name}} a rejoint l’espace de travail',
  journal_node_drained: 'Le nœud {{name}} ne prend plus de nouvelle tâche',
  journal_node_opened: 'Le nœud {{name}} prend de nouveau des tâches',
  journal_node_removed: 'Le nœud {{name}} a été retiré',
}
