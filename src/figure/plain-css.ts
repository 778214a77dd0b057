/** The figure's style sheet in its light colours, with no nesting, `:is` or variable, which many SVG readers lack. */
import FIGURE from './figure.css?raw';
import TOKENS from './tokens.css?raw';

export function plainCss(): string {
  const variables = new Map(
    Array.from((TOKENS + FIGURE).matchAll(/(--[\w-]+): ([^;]+);/g), ([, name, value]) => [name, value]),
  );
  const css = FIGURE.replace(/\/\*[\s\S]*?\*\/|--[\w-]+: [^;]+;/g, '')
    .replace(/var\((--[\w-]+)\)/g, (_, name: string) => variables.get(name) ?? '')
    .replace(/light-dark\(([^,]+),[^)]+\)/g, '$1');
  const open: string[][] = [];
  const rules: string[] = [];
  for (const [, declarations, selector] of css.matchAll(/((?:[^{};]+;)+)|([^{};]+)\{|\}/g)) {
    const parents = open.at(-1);
    if (declarations) rules.push(parents?.length ? `${parents} {${declarations.replace(/\s+/g, ' ')} }\n` : '');
    else if (!selector) open.pop();
    // Only the `.figure` block applies to a still picture.
    else if (!parents) open.push(selector.trim() === '.figure' ? ['.figure'] : []);
    else open.push(parents.flatMap((parent) => alternativesOf(selector).map((own) => nested(parent, own))));
  }
  return rules.join('');
}

function nested(parent: string, own: string): string {
  return own.startsWith('&') ? parent + own.slice(1) : `${parent} ${own}`;
}

function alternativesOf(selectors: string): string[] {
  return selectors.split(/,(?![^(]*\))/).flatMap((selector) => {
    const [found, choices] = /:is\(([^)]*)\)/.exec(selector) ?? [];
    if (!found) return [selector.trim()];
    return choices.split(',').flatMap((choice) => alternativesOf(selector.replace(found, choice.trim())));
  });
}
