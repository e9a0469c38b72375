const otherNames = new Map([
  ['@railway/cli', 'railway'],
  ['@vscode/vsce', 'vsce'],
  ['@changesets/cli', 'changeset'],
  ['aws-cdk', 'cdk'],
  ['eas-cli', 'eas'],
  ['firebase-tools', 'firebase'],
  ['netlify-cli', 'netlify'],
])

/** The program that a path, or a package with its version, stands for. */
export function programName(word: string): string {
  const file = word.startsWith('@') ? word : word.slice(word.lastIndexOf('/') + 1)
  const name = file.replace(/(?!^)(@|==).*/s, '').replace(/^python[\d.]+$/, 'python')
  return otherNames.get(name) ?? name
}
