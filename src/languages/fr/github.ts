export const github = {
  github_token_missing:
    'Vigie n’a pas de jeton pour {{host}} ; exécutez `gh auth login --hostname {{host}}`, ou définissez {{variables}} et redémarrez Vigie.',
  github_token_refused: '{{host}} a refusé le jeton de {{variable}} ; mettez-y un jeton valide et redémarrez Vigie.',
  github_login_refused: '{{host}} a refusé le jeton de gh ; exécutez `gh auth login --hostname {{host}}`.',
  github_rate_limited:
    'La limite de requêtes de {{host}} est atteinte ; Vigie attend jusqu’à {{retryAt}}, puis reprend.',
  github_unreachable: '{{host}} est injoignable ({{cause}}) ; vérifiez le réseau et sa page d’état, puis réessayez.',
  github_timed_out: '{{host}} n’a pas répondu à temps ; vérifiez le réseau et sa page d’état, puis réessayez.',
  github_reply_unreadable:
    'La réponse de {{host}} n’est pas celle de l’API de GitHub ; vérifiez un éventuel proxy, et `github.hosts` dans config.yaml.',
  github_query_failed: '{{host}} n’a pas pu répondre ; vérifiez les accès du jeton et sa page d’état : {{message}}',
  github_git_unreachable:
    'Git ne peut pas joindre {{host}} ; vérifiez le réseau et les identifiants de git (`gh auth setup-git` ou une clé SSH) :\n{{output}}',
  github_merge_pending: '{{host}} traite encore la fusion ; revenez à la PR dans un instant.',
  github_pr_not_shown: '{{host}} a une PR pour {{branch}} mais ne la montre pas encore ; réessayez dans un instant.',
  github_host_unknown: '{{host}} n’est pas un hôte GitHub connu ; ajoutez-le à `github.hosts` dans config.yaml.',
  github_repo_missing:
    '{{repo}} n’existe pas, ou le jeton ne le voit pas ; vérifiez le dépôt distant et les accès du jeton.',
  github_missing:
    '{{repo}}#{{number}} n’existe pas, ou le jeton ne le voit pas ; vérifiez le numéro et les accès du jeton.',
  github_push_diverged:
    '{{branch}} sur {{remote}} a des commits qui n’ont pas été poussés d’ici ; récupérez-les dans la branche, puis réessayez.',
  github_open_refused:
    'GitHub a refusé d’ouvrir une PR pour {{branch}} ; corrigez ce qu’il signale et réessayez : {{message}}',
  github_describe_refused: 'GitHub a refusé de modifier la description de la PR : {{message}}',
  github_close_refused: 'GitHub a refusé de fermer la PR ; corrigez ce qu’il signale et réessayez : {{message}}',
  github_merge_refused: 'GitHub a refusé de fusionner la PR ; corrigez ce qu’il signale et réessayez : {{message}}',
  github_pr_closed: 'La PR est fermée ; rouvrez-la sur GitHub, puis relancez la fusion.',
  github_pr_draft: 'La PR est un brouillon ; marquez-la comme prête, puis relancez la fusion.',
  github_pr_stacked:
    'Fusionner cette PR fusionnerait aussi celles qui la précèdent dans sa pile ; fusionnez-les d’abord.',
  github_conflicts:
    'La branche est en conflit avec {{base}} ; demandez à l’agent de fusionner {{base}} et de résoudre les conflits.',
  github_method_not_allowed:
    '{{repo}} n’autorise pas la méthode de fusion « {{method}} » ; autorisez-la sur GitHub, ou choisissez-en une autre dans config.yaml.',
}
