/* The two conditions exclude each other, so two of the four paths are infeasible. */
int magnitude(int x) {
  int r = 0;
  if (x >= 0)
    r = x;
  if (x < 0)
    r = -x;
  return r;
}
