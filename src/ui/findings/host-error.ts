import type { Diagnostic } from '../../base/diagnostic';
import type { Host } from '../../launch/host';
import type { Parameters } from '../run/protocol';

/** An error in a host names its field as the file does. This names it as the Launch tab does. */
export function inLaunchWords({ message, subject }: Diagnostic, host?: Host, parameters?: Parameters): string {
  if (subject?.kind !== 'host') return message;
  const [, launch, argument] = /^launches\[(\d+)\](?:\.args\[(\d+)\])?/.exec(subject.field) ?? [];
  const [, buffer] = /^buffers\.(.+)\./.exec(subject.field) ?? [];
  const name = parameters?.get(host?.launches[Number(launch)]?.kernel ?? '')?.[Number(argument)];
  const inLaunch = argument ? `, argument ${name ? `\`${name}\`` : Number(argument) + 1}` : '';
  const place = launch ? `Launch ${Number(launch) + 1}${inLaunch}` : buffer ? `The buffer \`${buffer}\`` : 'The check';
  return message.replace(`Host field \`${subject.field}\``, () => place);
}
