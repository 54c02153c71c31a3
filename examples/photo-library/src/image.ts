// Stands in for an image library. A photo is a square of 16 by 16 grey pixels, one byte each.
const SIDE = 16;

export class CorruptImage extends Error {
  override name = "CorruptImage";
}

export const samplePhoto = (grey: number) => Buffer.alloc(SIDE * SIDE, grey);

/** Keeps every fourth pixel of every fourth row. */
export function shrink(photo: Uint8Array): Uint8Array {
  if (photo.length !== SIDE * SIDE) throw new CorruptImage(`It has ${photo.length} bytes, and not ${SIDE * SIDE}.`);
  return photo.filter((_, index) => index % 4 === 0 && Math.floor(index / SIDE) % 4 === 0);
}

export function averageColour(image: Uint8Array): string {
  const grey = Math.round(image.reduce((sum, pixel) => sum + pixel, 0) / image.length);
  return `#${grey.toString(16).padStart(2, "0").repeat(3)}`;
}
