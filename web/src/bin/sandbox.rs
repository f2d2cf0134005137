fn main() {
    partition_lab_web::figure::register_bundle(&partition_lab_web::bundles::SANDBOX);
}
