/** The calendar repeats after 400 years, which brings any Int within the range of a Date. */
const CYCLE_YEARS = 400n;
const CYCLE_SECONDS = 146_097n * 86_400n;

export function formatTime(unixSeconds: bigint, format: string): string {
  const date = new Date(Number(unixSeconds % CYCLE_SECONDS) * 1000);
  const year = BigInt(date.getUTCFullYear()) + (unixSeconds / CYCLE_SECONDS) * CYCLE_YEARS;
  const fields: Record<string, number> = {
    "%m": date.getUTCMonth() + 1,
    "%d": date.getUTCDate(),
    "%H": date.getUTCHours(),
    "%M": date.getUTCMinutes(),
    "%S": date.getUTCSeconds(),
  };
  const yearText = year < 0n ? String(year) : String(year).padStart(4, "0");
  return format.replace(/%[YmdHMS]/g, (field) => (field === "%Y" ? yearText : String(fields[field]).padStart(2, "0")));
}
