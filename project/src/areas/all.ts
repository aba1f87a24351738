import { cathedral } from "./cathedral.ts";
import { cave } from "./cave.ts";
import { cliff } from "./cliff.ts";
import { club } from "./club.ts";
import { greenhouse } from "./greenhouse.ts";
import { house } from "./house.ts";
import { plaza } from "./plaza.ts";
import { pool } from "./pool.ts";
import { range } from "./range.ts";
import { street } from "./street.ts";

/** In the order of their keys. */
export const AREAS = [plaza, house, club, cathedral, street, cave, pool, greenhouse, range, cliff];

/** The digits, in the keyboard's order: the tenth is 0. */
export const keyOfArea = (index: number) => String((index + 1) % 10);
