/** Fills each `{{hole}}`, in one pass, so that a user's text is never taken for a hole. */
export function filled(template: string, holes: Readonly<Record<string, string>>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => holes[name]);
}
