/** Draws the JSON that gpu.js prints. Usage: chart.js < FIGURES.json > CHART.svg */
import { readFileSync } from 'node:fs';
import { median } from './statistics';

const { ceiling, openCl, cub } = JSON.parse(readFileSync(0, 'utf8'));
const rungs: { label: string; ours: number; theirs?: number }[] = openCl.rungs;

const [WIDTH, LEFT, RIGHT, TOP, ROW, BAR] = [760, 150, 60, 62, 32, 12];
const COLOURS = { ours: '#2257d6', openCl: '#a9b2c2', cub: '#e98a52', ceiling: '#dfe3ea' };
const cubSpeed = median(cub[0].cub);
const top = Math.max(ceiling, cubSpeed, ...rungs.map(({ ours }) => ours));
const bottom = TOP + (rungs.length + 1) * ROW;

const x = (speed: number): number => Math.round(LEFT + ((WIDTH - LEFT - RIGHT) * speed) / top);
const figure = (speed: number): string => Math.round(speed).toLocaleString('en');
const text = (left: number, y: number, words: string, anchor = 'start'): string =>
  `<text x="${left}" y="${y}" text-anchor="${anchor}">${words}</text>`;
const box = (left: number, y: number, width: number, fill: string): string =>
  `<rect x="${left}" y="${y}" width="${width}" height="${BAR}" rx="2" fill="${fill}"/>`;
const bar = (y: number, speed: number | undefined, fill: string): string =>
  speed
    ? box(LEFT, y, x(speed) - LEFT, fill) + text(x(speed) + 6, y + 10, figure(speed))
    : text(LEFT, y + 10, 'the driver cannot build it');

const title = `Sum of 2^${Math.log2(openCl.size)} four-byte elements in GB/s, ${openCl.device}`;
const lastRow = TOP + rungs.length * ROW;
const parts = [
  `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
  `<text x="16" y="24" font-size="14" font-weight="600">${title}</text>`,
  box(LEFT, 36, BAR, COLOURS.ours) + text(LEFT + 18, 46, 'Stridewise, on WebGPU'),
  box(LEFT + 180, 36, BAR, COLOURS.openCl) + text(LEFT + 198, 46, "The same source on NVIDIA's OpenCL"),
  ...rungs.map(({ label, ours, theirs }, row) => {
    const y = TOP + row * ROW;
    return (
      text(LEFT - 10, y + 17, label, 'end') + bar(y, ours, COLOURS.ours) + bar(y + BAR + 1, theirs, COLOURS.openCl)
    );
  }),
  text(LEFT - 10, lastRow + 10, 'CUB', 'end') + bar(lastRow, cubSpeed, COLOURS.cub),
  text(LEFT - 10, lastRow + 10 + ROW / 2, 'Reading alone', 'end') + bar(lastRow + ROW / 2, ceiling, COLOURS.ceiling),
];
const style = 'font-family="system-ui, sans-serif" font-size="12" fill="#1b2230"';
console.log(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 12}" ${style}>\n${parts.join('\n')}\n</svg>`,
);
