import { h } from "./dom.js";

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const time = (timestamp) =>
  h("time", { datetime: timestamp, title: timestamp }, MOMENT.format(new Date(timestamp)));

/** As a `datetime-local` field holds it. */
export function localTime(timestamp) {
  const moment = new Date(timestamp);
  return new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Takes int64 fields too, which arrive as strings. */
export const number = (value = 0) => Number(value).toLocaleString();

export const count = (value, one, many = `${one}s`) => `${number(value)} ${Number(value) === 1 ? one : many}`;

const UNSEEN = /^[\s\p{Cf}]+|(?<![\s\p{Cf}])[\s\p{Cf}]+$|\s{2,}/gu;

/** An actor's or session's id, with the spaces that a page would hide written as ␣. */
export const visibleId = (id) => id.replace(UNSEEN, (run) => "␣".repeat(run.length));

/** `ALWAYS_ON` becomes "Always on". */
export const sentenceCase = (name) => name[0] + name.slice(1).toLowerCase().replaceAll("_", " ");
