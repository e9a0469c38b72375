export {
  asOrder,
  clausesOf,
  type Deed,
  isHedged,
  isPlainConsent,
  isPlainOrder,
  isQuestion,
  isRefusal,
  orders,
  ordersIt,
  speaksOf,
  yesOrNo,
} from './consent.ts'
export { mentions, namesOf, singlesOut } from './naming.ts'
export { findQuote } from './quote.ts'
