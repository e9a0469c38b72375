import { useState } from 'react'

type Area = 'localStorage' | 'sessionStorage'

function read(area: Area, key: string): string {
  try {
    return window[area].getItem(key) ?? ''
  } catch {
    return ''
  }
}

function write(area: Area, key: string, value: string): void {
  try {
    if (value) window[area].setItem(key, value)
    else window[area].removeItem(key)
  } catch {
    // Storage that is full or forbidden only means that the value will not outlive its field.
  }
}

function useStored(area: Area, key: string, initial = ''): [string, (value: string) => void] {
  const [value, setValue] = useState(() => read(area, key) || initial)
  return [
    value,
    (next) => {
      write(area, key, next)
      setValue(next)
    },
  ]
}

/** Unsent words, which outlive folding, leaving and reloading. `name` must not change while the field shows. */
export function useDraft(name: string, initial?: string): [string, (value: string) => void] {
  return useStored('sessionStorage', `draft:${name}`, initial)
}

export function usePreference(name: string): [string, (value: string) => void] {
  return useStored('localStorage', `preference:${name}`)
}
