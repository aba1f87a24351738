/** A fault the user can mend: bad input or a missing tool. Printed without a stack; the exit status is 2. */
export class UserError extends Error {
  override name = "UserError";
}
