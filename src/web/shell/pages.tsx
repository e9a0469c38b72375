import { lazy, type ReactNode } from 'react'
import { Route, Switch } from 'wouter'
import { InboxPage } from '../inbox/inbox-page.tsx'
import { TaskPage } from '../task/task-page.tsx'
import { t } from '../text/words.ts'
import { FailedPage } from '../ui/page.tsx'
import { Frame } from './frame.tsx'
import { Home } from './home.tsx'
import { useTitle } from './use-title.ts'

const CalendarPage = lazy(async () => ({ default: (await import('../calendar/calendar-page.tsx')).CalendarPage }))
const ChartsPage = lazy(async () => ({ default: (await import('../charts/charts-page.tsx')).ChartsPage }))
const DiffPage = lazy(async () => ({ default: (await import('../diff/diff-page.tsx')).DiffPage }))
const FeedbackPage = lazy(async () => ({ default: (await import('../feedback/feedback-page.tsx')).FeedbackPage }))
const GoalPage = lazy(async () => ({ default: (await import('../goal/goal-page.tsx')).GoalPage }))
const GoalsPage = lazy(async () => ({ default: (await import('../goal/goals-page.tsx')).GoalsPage }))
const QueuePage = lazy(async () => ({ default: (await import('../queue/queue-page.tsx')).QueuePage }))
const SettingsPage = lazy(async () => ({ default: (await import('../settings/settings-page.tsx')).SettingsPage }))
const TerminalPage = lazy(async () => ({ default: (await import('../terminal/terminal-page.tsx')).TerminalPage }))

function NotFound(): ReactNode {
  useTitle(t.shell.notFound)
  return <FailedPage title={t.shell.notFound} />
}

export function Pages(): ReactNode {
  return (
    <Switch>
      <Route path="/tasks/:id/terminal">{({ id }) => <TerminalPage id={id} />}</Route>
      <Route>
        <Frame>
          <Switch>
            <Route path="/" component={Home} />
            <Route path="/inbox" component={InboxPage} />
            <Route path="/tasks" component={Home} />
            <Route path="/tasks/:id">{({ id }) => <TaskPage key={id} id={id} />}</Route>
            <Route path="/tasks/:id/diff">{({ id }) => <DiffPage key={id} id={id} />}</Route>
            <Route path="/goals" component={GoalsPage} />
            <Route path="/goals/:id">{({ id }) => <GoalPage key={id} id={id} />}</Route>
            <Route path="/calendar" component={CalendarPage} />
            <Route path="/queue" component={QueuePage} />
            <Route path="/charts" component={ChartsPage} />
            <Route path="/feedback" component={FeedbackPage} />
            <Route path="/settings/:section?">{({ section }) => <SettingsPage section={section} />}</Route>
            <Route component={NotFound} />
          </Switch>
        </Frame>
      </Route>
    </Switch>
  )
}
