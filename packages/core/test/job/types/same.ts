type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<T>(true)` compiles only if the value's type is exactly `T`, so `any` does not pass. */
export declare function typeOf<A>(value: A): { is<B>(same: Same<A, B>): void };
