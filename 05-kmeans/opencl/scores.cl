// The margin of scores.hpp, for scores in float32.

float margin(float point_length, float longest_centroid, uint dims) {
  const float summing = (dims + 8) * 0x1p-24F;
  return 2.1F * (summing * longest_centroid * (point_length + longest_centroid) + summing * 0x1p-100F);
}
