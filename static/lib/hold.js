/** The slider that is being held, for the player to preview. */

/**
 * `now` is null, or `{ family, edit, stops, at, from }`: what Python says of the slider, the
 * place in `stops` where it is held, and the place where it was taken hold of.
 */
export const hold = { now: null };
