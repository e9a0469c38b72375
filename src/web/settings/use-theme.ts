import { usePreference } from '../data/use-stored.ts'

type Theme = 'system' | 'light' | 'dark'

/** public/theme.js applies the same preference before the first paint. */
export function useTheme(): [Theme, (theme: Theme) => void] {
  const [stored, store] = usePreference('theme')
  function choose(theme: Theme): void {
    store(theme)
    document.documentElement.dataset.theme = theme
  }
  return [stored === 'light' || stored === 'dark' ? stored : 'system', choose]
}
