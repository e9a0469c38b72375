import { MessageSquare } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { RepoView, WorkspaceView } from '../../app/api.ts'
import { Inbox } from '../inbox/inbox.tsx'
import { LaunchForm } from '../launch/launch-form.tsx'
import { AddRepo } from '../setup/repos.tsx'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { ReadState } from '../ui/notes.tsx'
import { ChatForm } from './chat-form.tsx'
import { ManagerBar } from './manager-bar.tsx'
import type { ManagerView } from './manager-state.ts'
import { Thread } from './thread.tsx'
import { useChat } from './use-chat.ts'
import '../styles/chat.css'

interface Props {
  manager: ManagerView
  workspace: WorkspaceView
  repos: RepoView[]
  hasInbox?: boolean
}

function Invitation({ hasRepo }: { hasRepo: boolean }): ReactNode {
  return (
    <div className="chat-empty">
      <h2>{hasRepo ? t.chat.empty : t.setup.addRepoTitle}</h2>
      <p className="muted">{hasRepo ? t.chat.emptyHint : t.setup.addRepoWhy}</p>
      {!hasRepo && <AddRepo />}
    </div>
  )
}

export function ChatPage({ manager, workspace, repos, hasInbox = true }: Props): ReactNode {
  const chat = useChat()
  const [chosenInput, chooseInput] = useState<'chat' | 'launch' | null>(null)
  const input = useRef<HTMLDivElement>(null)
  const hasRepo = repos.length > 0

  // The button that switched has gone, and the focus with it.
  useEffect(() => {
    if (chosenInput) input.current?.querySelector('textarea')?.focus()
  }, [chosenInput])

  return (
    <>
      <ManagerBar manager={manager} />
      <ReadState of={chat} />
      {chat.data ? (
        <Thread chat={chat.data} paging={chat} empty={<Invitation hasRepo={hasRepo} />} />
      ) : (
        <div className="thread" />
      )}
      {hasInbox && (
        <div className="chat-inbox">
          <Inbox isDocked />
        </div>
      )}
      <div ref={input}>
        {chosenInput === 'launch' && hasRepo ? (
          <LaunchForm workspace={workspace} repos={repos}>
            <Button tone="quiet" onClick={() => chooseInput('chat')}>
              <MessageSquare /> {t.chat.backToChat}
            </Button>
          </LaunchForm>
        ) : (
          <ChatForm chat={chat.data} onLaunchDirectly={hasRepo ? () => chooseInput('launch') : undefined} />
        )}
      </div>
    </>
  )
}
