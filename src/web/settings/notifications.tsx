import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Api } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Note, Problem, ReadState } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'
import { Panel } from './panel.tsx'
import { useMe } from './profile.tsx'
import { presentSubscription, pushObstacle, subscribe, unsubscribe } from './push.ts'

type Channels = Api['GET /api/channels']['output']
type Dispatch = Channels['dispatches'][number]

async function readChannels(): Promise<Channels & { ownEndpoint: string | undefined }> {
  const [channels, subscription] = await Promise.all([call('GET /api/channels'), presentSubscription()])
  return { ...channels, ownEndpoint: channels.devices.find((endpoint) => endpoint === subscription?.endpoint) }
}

function Test({ channel }: Pick<Dispatch, 'channel'>): ReactNode {
  const { run, isBusy, error } = useAction(null)
  return (
    <>
      <Button isOff={isBusy} onClick={() => run(() => call('POST /api/channels/{channel}/test', { channel }))}>
        {t.notifications.test}
      </Button>
      <Problem error={error} />
    </>
  )
}

function Push({ pushKey, devices, ownEndpoint }: Awaited<ReturnType<typeof readChannels>>): ReactNode {
  const { run, isBusy, error } = useAction(null)
  const obstacle = pushObstacle()
  const others = devices.length - (ownEndpoint ? 1 : 0)
  return (
    <>
      {obstacle ? (
        <Note text={obstacle} />
      ) : (
        <p role="status">{ownEndpoint ? t.notifications.on : t.notifications.off}</p>
      )}
      {others > 0 && <p className="muted">{t.notifications.otherDevices(others)}</p>}
      <div className="form-row">
        {!obstacle && (
          <Button
            tone={ownEndpoint ? 'plain' : 'strong'}
            isOff={isBusy}
            onClick={() => run(() => (ownEndpoint ? unsubscribe(ownEndpoint) : subscribe(pushKey)))}
          >
            {ownEndpoint ? t.notifications.turnOff : t.notifications.turnOn}
          </Button>
        )}
        {devices.length > 0 && <Test channel="push" />}
      </div>
      <Problem error={obstacle ? null : error} />
    </>
  )
}

function Email(): ReactNode {
  const me = useMe().data
  if (!me) return null
  if (!me.email) {
    return (
      <Link className="link" href="/settings">
        {t.notifications.giveAddress}
      </Link>
    )
  }
  return (
    <>
      <p>{t.notifications.emailTo(me.email)}</p>
      <Test channel="email" />
    </>
  )
}

function Latest({ dispatches }: Pick<Channels, 'dispatches'>): ReactNode {
  if (dispatches.length === 0) return <p className="muted">{t.notifications.noneYet}</p>
  return (
    <ul className="rows" aria-live="polite">
      {dispatches.map(({ channel, heading, status, at, problem }, index) => (
        <li key={index}>
          <div className="row-text">
            <p>{heading}</p>
            <p className="faint">
              {t.notifications.channels[channel]} · <Time at={at} /> {problem && `· ${problem}`}
            </p>
          </div>
          <span className={`tag is-${status}`}>{t.notifications.statuses[status]}</span>
        </li>
      ))}
    </ul>
  )
}

export function Notifications(): ReactNode {
  const query = useQuery({ queryKey: ['unit', 'channels'], queryFn: readChannels, staleTime: 0 })
  const channels = query.data
  if (!channels) return <ReadState of={query} />
  const { channels: names, hints } = t.notifications
  return (
    <>
      <Panel title={names.push} hint={hints.push}>
        <Push {...channels} />
      </Panel>
      <Panel title={names.slack} hint={hints.slack}>
        {channels.slack === 'off' ? (
          <Note text={t.notifications.slack.off} />
        ) : (
          <>
            <p>{t.notifications.slack[channels.slack]}</p>
            <Test channel="slack" />
          </>
        )}
      </Panel>
      <Panel title={names.email} hint={hints.email}>
        {channels.email ? <Email /> : <Note text={t.notifications.emailOff} />}
      </Panel>
      <Panel title={t.notifications.latest} hint={t.notifications.latestHint}>
        <Latest dispatches={channels.dispatches} />
      </Panel>
    </>
  )
}
