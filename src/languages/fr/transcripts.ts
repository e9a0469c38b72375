export const transcripts = {
  transcript_not_found: 'Il n’y a pas de fichier {{path}} : vérifiez le chemin.',
  transcript_not_a_file: '{{path}} n’est pas un fichier : indiquez une transcription, un fichier .jsonl.',
  transcript_not_readable: '{{path}} est illisible ({{cause}}) : vérifiez ses droits.',
  transcript_not_recognised:
    '{{path}} ne contient aucune transcription de {{agents}} : indiquez un fichier .jsonl de ~/.claude/projects ou de ~/.codex/sessions.',
}
