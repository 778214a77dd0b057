import { fieldOf, type HostPlace, type RunValue } from './values';

export class HostScope {
  private names?: Map<string, RunValue>;

  constructor(
    readonly outer?: HostScope,
    /** The object of a method, whose fields are in scope. */
    readonly self?: HostPlace,
  ) {}

  own(name: string): RunValue | undefined {
    return this.names?.get(name);
  }

  set(name: string, value: RunValue): void {
    this.names ??= new Map();
    this.names.set(name, value);
  }

  find(name: string): RunValue | undefined {
    for (let scope: HostScope | undefined = this; scope; scope = scope.outer) {
      const found = scope.names?.get(name) ?? (scope.self && fieldOf(scope.self, name));
      if (found) return found;
    }
    return undefined;
  }

  get object(): HostPlace | undefined {
    return this.self ?? this.outer?.object;
  }
}
