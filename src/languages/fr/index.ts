export const french = {}
