// Requests to the desk. Addresses are relative, so each carries the secret.

/**
 * @param {string} path
 * @param {unknown} [body]
 */
export async function request(path, body) {
  const options = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("the desk does not answer; see whether `ojgrade mark` is still running");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} path
 * @param {unknown} [body]
 */
export const ask = async (path, body) => (await request(path, body)).json();

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));

const KEPT = 40;
/** @type {Map<number, Promise<Material>>} */
const materials = new Map();

/**
 * A student's files and findings. The last few are kept, so that those asked for ahead appear at once.
 * @param {number} student
 * @returns {Promise<Material>}
 */
export function materialOf(student) {
  const material = materials.get(student) ?? ask(`work/${student}`);
  materials.delete(student);
  materials.set(student, material);
  material.catch(() => materials.delete(student));
  if (materials.size > KEPT) materials.delete([...materials.keys()][0]);
  return material;
}
