import { build, type Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig } from 'vitest/config';

/** `import code from './file?script'` gives that module, with all that it imports, as the text of one plain script. */
const scripts: Plugin = {
  name: 'scripts',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith('?script')) return undefined;
    const lib = { entry: id.replace('?script', ''), name: 'script', formats: ['iife'] };
    const [{ output }] = await build({
      configFile: false,
      publicDir: false,
      logLevel: 'warn',
      build: { lib, write: false },
    });
    return `export default ${JSON.stringify(output[0].code)};`;
  },
};

export default defineConfig(({ isSsrBuild }) =>
  isSsrBuild
    ? {
        publicDir: false,
        plugins: [scripts],
        ssr: { noExternal: true, external: ['webgpu'] },
        build: {
          outDir: 'build',
          target: 'node20',
          rolldownOptions: {
            input: {
              stridewise: 'src/cli/main.ts',
              library: 'src/library/index.ts',
              grader: 'src/cli/grade/grader.ts',
            },
          },
        },
      }
    : {
        base: './',
        plugins: VitePWA({
          // src/ui/offline.ts registers the service worker, and decides when a new one takes over.
          injectRegister: false,
          manifest: false,
          workbox: {
            globPatterns: ['**/*.{html,js,css,svg,ttf,woff2}'],
            maximumFileSizeToCacheInBytes: 8_000_000,
            ignoreURLParametersMatching: [/./],
            // Other pages in the same folder are not ours to answer for.
            navigateFallback: null,
            clientsClaim: true,
            inlineWorkboxRuntime: true,
          },
        }),
        build: { modulePreload: { polyfill: false }, chunkSizeWarningLimit: 4000 },
        // Safari runs a worker's entry anew if a chunk imports from it, so nothing shared may stay there.
        worker: {
          format: 'es',
          rolldownOptions: {
            output: { codeSplitting: { groups: [{ name: 'core', tags: ['$initial'], test: /(?<!worker\.[tj]s)$/ }] } },
          },
        },
        test: {
          include: ['src/**/*.test.ts', 'e2e/**/*.test.ts'],
          globalSetup: 'e2e/setup/software-gpu.js',
          setupFiles: 'src/testing/load-languages.ts',
          testTimeout: 60_000,
          maxWorkers: '100%',
          // No test changes a module, and loading the compiler anew for each file would double the time.
          isolate: false,
          // The meaning makes many short-lived objects.
          execArgv: ['--max-semi-space-size=64'],
        },
      },
);
