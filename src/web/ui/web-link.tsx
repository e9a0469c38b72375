import type { ReactNode } from 'react'

/** An address from an agent is a link only if it is a web address. */
export function WebLink({ href, children }: { href: string | undefined; children: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children
  return (
    <a className="link" href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}
