// Tells a penguin's species with integers alone. The header is all that the sketch needs.
#include "penguins_model.h"

void setup() {
  Serial.begin(9600);
}

void loop() {
  // A real sketch reads its sensors here. -1 means that a reading is missing.
  penguins_features bird;
  bird.island = PENGUINS_ISLAND_BISCOE;
  bird.bill_length_mm = 473;  // 47.3 mm, at the scale 10.
  bird.flipper_length_mm = 217;

  int32_t shares[PENGUINS_CLASS_COUNT];
  const penguins_class species = penguins_predict(&bird);
  penguins_predict_proba(&bird, shares);

  Serial.print(penguins_class_name(species));
  Serial.print(", percent: ");
  Serial.println((shares[species] >> (PENGUINS_PROBA_BITS - 16)) * 100 >> 16);
  delay(100);
}
