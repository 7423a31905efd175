package jmpi.grid;

/**
 * A value of a {@link ComplexField}.
 *
 * @param real the real part
 * @param imaginary the imaginary part
 */
public record Complex(double real, double imaginary) {}
