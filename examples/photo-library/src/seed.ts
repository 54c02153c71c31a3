import { writeFileSync } from "node:fs";
import { samplePhoto } from "./image.ts";
import { pathOf } from "./library.ts";

/** Fills the library with sample photos, and cuts every hundredth short. */
export function seed(count: number): void {
  for (let number = 1; number <= count; number++) {
    const photo = samplePhoto(number % 256);
    writeFileSync(pathOf("originals", `sample-${number}`), number % 100 === 0 ? photo.subarray(0, 100) : photo);
  }
}
