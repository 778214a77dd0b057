import { picture, terms } from '../state/run';

/** Which launch and group the picture shows, where there is more than one. */
export function whereabouts(): string[] {
  const { launches = [], launch = 0, group = 0 } = picture.value ?? {};
  return [
    launches.length > 1 && `launch ${launch + 1} of ${launches.length}`,
    launches[launch]?.groupCount > 1 && `${terms.value.group} ${group} of ${launches[launch].groupCount}`,
  ].filter((part) => part !== false);
}
