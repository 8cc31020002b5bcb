/* Sine and arctangent from plain arithmetic, as those of libm differ between platforms. */
#ifndef KNOLL_SRC_BASE_ANGLE_H
#define KNOLL_SRC_BASE_ANGLE_H

#define KN_PI 3.14159265358979323846

typedef struct kn_turn {
    double cosine, sine;
} kn_turn;

/* For a finite angle. Within a few turns of 0, the error is under 1e-15. */
kn_turn kn_turn_by(double angle);

/* As atan2(sine, cosine), for a direction of any length; 0 if it has none. */
double kn_angle_of(double cosine, double sine);

#endif
