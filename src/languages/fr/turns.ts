export const turns = {
  turn_manager_off: 'Le manager est désactivé. Activez-le dans la conversation, ou avec `vigie manager on`.',
  turn_manager_paused: 'Le manager est en pause. Relancez-le dans la conversation, ou avec `vigie manager resume`.',
  turn_silent: '{{agent}} n’a pas avancé pendant {{seconds}} secondes.',
  turn_looping: 'Le modèle a dépassé {{limit}} appels d’outils en un tour.',
  turn_agent_failed: '{{agent}} a échoué : {{output}}',
  notice_turn_failed_chat: 'Le manager n’a pas pu répondre',
  notice_turn_failed_task: 'Le manager n’a pas pu examiner cette tâche',
  notice_turn_failed_goal: 'Le manager n’a pas pu examiner un objectif',
  notice_turn_failed_patrol: 'La ronde du manager a échoué',
  journal_manager_on: 'Le manager est activé, sur {{agent}}',
  journal_manager_paused: 'Le manager a été mis en pause',
  journal_manager_off: 'Le manager a été désactivé',
  manager_has_no_agent:
    'Le manager tourne sur Claude Code ou Codex, et aucun n’a été trouvé. Installez-en un et connectez-vous.',
}
