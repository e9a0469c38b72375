export { type Deed, isHedged, isPlainConsent, isPlainOrder, isQuestion, isRefusal, orders } from './consent.ts'
export { singlesOut } from './naming.ts'
export { findQuote } from './quote.ts'
