import { type ReactNode, useId } from 'react'
import type { AskView } from '../../app/api.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import type { AskButton } from './use-answer.ts'

interface Props {
  ask: AskView
  isOff: boolean
  onPress: (button: AskButton) => void
}

export function Choices({ ask, isOff, onPress }: Props): ReactNode {
  const id = useId()
  return (
    <div className="choices">
      {ask.buttons.map((button, index) => (
        <Button
          key={button.answer}
          className="choice"
          aria-label={button.label}
          aria-describedby={`${id}-${index}`}
          isOff={isOff}
          onClick={() => onPress(button)}
        >
          {button.label}
          <span id={`${id}-${index}`} className="choice-hint">
            {button.answer === ask.default && <span className="tag">{t.ask.default}</span>}
            {button.hint && ` ${button.hint}`}
          </span>
        </Button>
      ))}
    </div>
  )
}
