//! Prints a smoothed spike.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let spike = [0.0, 0.0, 0.0, 16.0, 0.0, 0.0, 0.0];
    println!("{:?}", smoothing::smooth(&spike, [0.0625, 0.25, 0.375, 0.25, 0.0625])?);
    Ok(())
}
