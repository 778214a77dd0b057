import { posix } from 'node:path';
import { parseSync } from 'vite';

/** What a file imports (as paths from `src/`), which types it declares, and the text of its strings and regexes. */
export function outlineOf(path, code) {
  const outline = { imports: [], types: [], texts: [] };
  const note = (list, text, { start }) => list.push({ text, start });

  function visit(node) {
    if (node === null || typeof node !== 'object') return;
    const target = node.source?.value;
    if (target?.startsWith('.')) note(outline.imports, posix.join(path, '..', target), node);
    if (/^(?:TS(?:TypeAlias|Interface|Enum)|Class)Declaration$/.test(node.type))
      note(outline.types, node.id.name, node);
    // `(?:__)?name` spells `__name`.
    if (node.regex)
      note(outline.texts, node.regex.pattern.replace(/\\\w/g, ' ').replace(/\)\??(?:\(\?:|\()?|\\/g, ''), node);
    else if (node.type === 'TemplateElement') note(outline.texts, node.value.raw, node);
    else if (typeof node.value === 'string') note(outline.texts, node.value, node);
    for (const key in node) if (key !== 'source') visit(node[key]);
  }

  visit(parseSync(path, code).program);
  return outline;
}
