// It runs before the first paint, so that a chosen theme never flashes the other.
try {
  document.documentElement.dataset.theme = localStorage.getItem('preference:theme') ?? 'system'
} catch {
  // With storage forbidden, the system's theme holds.
}
