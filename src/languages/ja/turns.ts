export const turns = {
  turn_manager_off: 'マネージャーはオフです。会話画面か `vigie manager on` でオンにしてください。',
  turn_manager_paused: 'マネージャーは一時停止中です。会話画面か `vigie manager resume` で再開してください。',
  turn_silent: '{{agent}} に {{seconds}} 秒間進展がありませんでした。',
  turn_looping: 'モデルのツール呼び出しが 1 ターンで {{limit}} 回を超えました。',
  turn_agent_failed: '{{agent}} が失敗しました: {{output}}',
  notice_turn_failed_chat: 'マネージャーが返信できませんでした',
  notice_turn_failed_task: 'マネージャーがこのタスクを確認できませんでした',
  notice_turn_failed_goal: 'マネージャーがゴールを確認できませんでした',
  notice_turn_failed_patrol: 'マネージャーの巡回が失敗しました',
  journal_manager_on: 'マネージャーをオン（{{agent}}）',
  journal_manager_paused: 'マネージャーを一時停止',
  journal_manager_off: 'マネージャーをオフ',
  manager_has_no_agent:
    'マネージャーには Claude Code か Codex が必要ですが、見つかりません。どちらかをインストールしてログインしてください。',
}
