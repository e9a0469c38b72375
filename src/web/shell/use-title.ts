import { useEffect } from 'react'
import { t } from '../text/en.ts'

export function useTitle(name: string | undefined, count: number): void {
  useEffect(() => {
    document.title = `${count > 0 ? `(${count}) ` : ''}${name ? `${name} · ` : ''}${t.name}`
  }, [name, count])
}
