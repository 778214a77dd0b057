import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  ssr: { noExternal: true, external: ['webgpu', '@playwright/test'] },
  build: {
    ssr: true,
    outDir: 'build',
    emptyOutDir: false,
    target: 'node20',
    rolldownOptions: {
      input: [
        'gpu.ts',
        'random-cuda.ts',
        'simulator.ts',
        'page.ts',
        'verdicts.ts',
        'meaning.ts',
        'pasting.ts',
        'page-on-gpu.ts',
        'chart.ts',
      ],
      output: { chunkFileNames: 'shared-[name].js' },
    },
  },
});
