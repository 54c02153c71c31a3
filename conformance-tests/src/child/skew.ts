/** Sets this process's clock wrong, as far as `Date` can tell. */
export function skewDate(skew: number): void {
  const trueNow = Date.now;
  Date.now = () => trueNow() + skew;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], subclass),
  });
}
