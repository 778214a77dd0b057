/** Only a page can fail to load its own code. */
export function loaded<Module>(loading: Promise<Module>): Promise<Module> {
  return loading.catch(() => {
    throw new Error('Part of it could not be downloaded. Check the connection.');
  });
}
