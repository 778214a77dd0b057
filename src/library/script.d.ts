/** A module and all that it imports, as the text of one plain script. `vite.config.ts` makes it. */
declare module '*?script' {
  const code: string;
  export default code;
}
