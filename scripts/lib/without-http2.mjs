/** Hono's adapter loads HTTP/2, and TLS with it, only to tell such requests apart. The server never gets one. */
export const withoutHttp2 = {
  name: 'without-http2',
  setup(build) {
    build.onResolve({ filter: /^node:http2$/ }, ({ path, importer }) =>
      importer.includes('@hono/node-server') ? { path, namespace: 'without-http2' } : undefined,
    )
    build.onLoad({ filter: /./, namespace: 'without-http2' }, () => ({
      contents: 'export class Http2ServerRequest {}; export const constants = {}',
    }))
  },
}
