/* Predicts with a generated header, which needs no library. */
#include <stdio.h>

#include "tennis.h"

int main(void) {
    const tennis_outlook outlooks[] = {
        TENNIS_OUTLOOK_SUNNY, TENNIS_OUTLOOK_OVERCAST, tennis_outlook_from_name("foggy")};
    for (int i = 0; i < 3; i++) {
        const tennis_features day = {outlooks[i], TENNIS_HUMIDITY_HIGH, TENNIS_WIND_STRONG};
        const char *name = tennis_outlook_name(day.outlook);
        printf("%s: %s\n", name ? name : "unseen", tennis_class_name(tennis_predict(&day)));
    }
    return 0;
}
