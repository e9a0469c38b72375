export { type Deed, isHedged, isPlainConsent, isPlainOrder, isQuestion, orders } from './consent.ts'
export { findQuote, type Said } from './quote.ts'
