/** Why a file cannot be read as a transcript. */
export const transcripts = {
  transcript_not_found: 'There is no file at {{path}}: check the path.',
  transcript_not_a_file: '{{path}} is not a file: name one transcript, a .jsonl file.',
  transcript_not_readable: '{{path}} cannot be read ({{cause}}): check its permissions.',
  transcript_not_recognised:
    '{{path}} holds no transcript by {{agents}}: name a .jsonl file from ~/.claude/projects or ~/.codex/sessions.',
} as const
