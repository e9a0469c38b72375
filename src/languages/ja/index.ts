export const japanese = {}
