export const transcripts = {
  transcript_not_found: 'ファイル {{path}} がありません。パスを確認してください。',
  transcript_not_a_file:
    '{{path}} はファイルではありません。トランスクリプト（.jsonl ファイル）を 1 つ指定してください。',
  transcript_not_readable: '{{path}} を読めません（{{cause}}）。権限を確認してください。',
  transcript_not_recognised:
    '{{path}} は {{agents}} のトランスクリプトではありません。~/.claude/projects か ~/.codex/sessions の .jsonl ファイルを指定してください。',
}
